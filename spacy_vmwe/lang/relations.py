"""Dependency labels by function, in Universal Dependencies, ClearNLP and TIGER (in that order)."""

PARTICLE_RELATIONS = frozenset({"compound:prt", "prt", "svp"})
CONJUNCT_RELATIONS = frozenset({"conj", "cj"})
COORDINATOR_RELATIONS = frozenset({"cc", "cd"})
# In TIGER the coordinator is between two conjuncts, and coordinated particles are siblings.
CONJUNCT_LINK_RELATIONS = CONJUNCT_RELATIONS | {"cd"}
SIBLING_PARTICLE_RELATIONS = frozenset({"svp"})
SUBJECT_RELATIONS = frozenset({"nsubj", "nsubj:pass", "expl:subj", "nsubjpass", "sb", "ep"})
OBJECT_RELATIONS = frozenset({"obj", "dobj", "oa"})
AUXILIARY_RELATIONS = frozenset({"aux", "aux:pass", "aux:tense", "cop", "auxpass"})
POSSESSOR_RELATIONS = frozenset({"nmod:poss", "det:poss", "poss"})
# The arc from a preposition to its noun. In UD the noun is the head, and the arc is CASE_RELATION.
PREPOSITION_OBJECT_RELATIONS = frozenset({"pobj", "pcomp", "nk"})
CASE_RELATION = "case"
# Function words that introduce a noun or an infinitive.
MARKER_RELATIONS = frozenset({"case", "det", "nk", "pm"})
# A prepositional phrase that its head selects. ClearNLP has no such label.
PREPOSITIONAL_ARGUMENT_RELATIONS = frozenset({"obl:arg", "op"})
