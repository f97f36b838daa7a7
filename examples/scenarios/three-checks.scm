;; Title: Three checks
;; Description: The third check wins.
;; For chess.

(define (on-check number action)
  (add-trigger (lambda () (if-resource 'this '>= number 'checks)) action))

(on-check 1 (lambda () (add-message "First check")))
(on-check 2 (lambda () (add-message "Second check")))
(on-check 3 (lambda () (add-message "Third check") (action-victory)))
