;; Title: Hold the centre
;; Description: Keep more pieces on d4, e4, d5 and e5 than your opponent for ten plies running.
;; For chess.

(define centre '(3 3 4 4))
(define holding #f)
(define (ahead) (if-near-most 'this '>= 1 'all centre))

;; An action whose value is #t keeps its trigger, so these two can take turns all game.
(add-trigger
  (lambda () (and (not holding) (ahead)))
  (lambda ()
    (set! holding #t)
    (action-set-timer 10 0)
    (action-start-timer)
    (add-message "You hold the centre")
    #t))

(add-trigger
  (lambda () (and holding (not (ahead))))
  (lambda ()
    (set! holding #f)
    (action-stop-timer)
    (add-message "The centre is lost")
    #t))

(add-trigger
  (lambda () (and holding (if-timer '== 0)))
  (lambda () (action-victory)))
