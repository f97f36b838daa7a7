;; Title: Cavalry to the tower
;; Description: Seat 0 must get a cavalry next to a tower within 30 turns. Seat 1 must stop it.
;; For hexwar. A turn is two actions for each side, and the very first is one short: 119 plies in all.

(if (= (this-player) 0)
    (begin
      (add-message "Get a cavalry next to a tower within 30 turns")
      (action-set-timer 119 0)
      (action-start-timer)
      (add-trigger
        (lambda () (if-near-unit 'this '>= 1 'unit-cavalry 'unit-tower))
        (lambda () (add-message "The tower is reached") (action-victory)))
      (add-trigger
        (lambda () (or (if-timer '== 0) (if-unit 'this '== 0 'unit-cavalry)))
        (lambda () (add-message "The mission has failed") (action-defeat)))))
