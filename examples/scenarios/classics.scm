;; Title: The classic rules
;; Description: Lose with no units left, and win with no opponents left.
;; For any game: the two rules that FreeCraft gave every map.

(add-trigger
  (lambda () (if-unit 'this '== 0 'all))
  (lambda () (add-message "No units left") (action-defeat)))

(add-trigger
  (lambda () (if-opponents 'this '== 0))
  (lambda () (action-victory)))
