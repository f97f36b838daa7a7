;; Title: Two towers
;; Description: Win by manning two towers at once, or by leading in kills after 200 plies.
;; For hexwar.

(add-trigger
  (lambda () (if-unit 'this '>= 2 'unit-garrison))
  (lambda () (add-message "Two towers are yours") (action-victory)))

(add-trigger
  (lambda () (if-elapsed '>= 200))
  (lambda ()
    (if (if-kills-most 'this '>= 1)
        (action-victory)
        (action-draw))))
