;; Title: The circle of power
;; Description: Bring an archer next to the circle of power. Lose your last archer, and you lose.
;; For archers.yml.

(add-message "Bring an archer next to the circle of power")

(add-trigger
  (lambda () (if-near-unit 'this '>= 1 'unit-archer 'unit-circle-of-power))
  (lambda () (add-message "The circle wakes") (action-victory)))

(add-trigger
  (lambda () (if-unit 'this '== 0 'unit-archer))
  (lambda () (add-message "Your last archer has fallen") (action-defeat)))
