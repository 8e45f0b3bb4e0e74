"""Expressions as labellings of dependency trees, and the CRF over those labellings.

A labelling gives each word, for each category, a cell `4a + 2h + d`: the bits of the arc to its
head, of that head and of the word itself. A root has no arc and no head, so its cell is `d`.
"""

ARC, HEAD, WORD = 4, 2, 1
CELLS = 8
