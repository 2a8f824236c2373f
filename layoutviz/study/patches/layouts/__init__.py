"""The writers of patches that change where data lie: pads, gaps, fields, swizzles and huge pages."""
