;; Title: First in the air
;; Description: Be the first to lay a squadron down.

(add-trigger
  (lambda () (or (if-unit 'this '>= 1 'unit-fighter) (if-unit 'this '>= 1 'unit-bomber)))
  (lambda () (add-message "Airborne") (action-victory)))
