"""`proofread`: intact words for which a look-alike is far likelier."""
