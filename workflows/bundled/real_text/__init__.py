"""What the recipes that train on real text share: partial annotation, augmentation, reports."""
