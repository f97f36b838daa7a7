;; For archers.yml: bring an archer next to the circle of power.

(add-message "Bring an archer next to the circle of power")

(add-trigger
  (lambda () (if-near-unit 'this '>= 1 'unit-archer 'unit-circle-of-power))
  (lambda () (add-message "The circle wakes") (action-victory)))

(add-trigger
  (lambda () (if-unit 'this '== 0 'unit-archer))
  (lambda () (add-message "Your last archer has fallen") (action-defeat)))
