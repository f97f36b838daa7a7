;; Title: Gold rush
;; Description: Be the first to store 30 gold and 10 wood.
;; For homestead.py, written as old campaign files are: with quoted lists in place of lambdas.

(add-trigger
  '((and (if-resource 'this '>= 30 'gold) (if-resource 'this '>= 10 'wood)))
  '((add-message "The storehouse is full") (action-victory)))

(add-trigger
  '((if-unit 'this '>= 1 'unit-farm))
  '((add-message "Your first farm")))
