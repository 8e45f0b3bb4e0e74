"""Pretrained encoders under the tree CRF. torch is imported only when one is used."""
