;; Title: Three squadrons
;; Description: The first to shoot down three squadrons wins the war.
;; For squadron.

(add-trigger
  (lambda () (if-kills 'this '>= 2 'unit-bomber))
  (lambda () (add-message "One more to go")))

(add-trigger
  (lambda () (if-kills 'this '>= 3 'unit-bomber))
  (lambda () (add-message "Three squadrons down") (action-victory)))
