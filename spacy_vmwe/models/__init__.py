"""The thinc layers that turn parsed Docs into the scores of the tree CRF."""
