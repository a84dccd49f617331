"""The weight of every named feature, one file for each question. A score is their dot product."""
