"""Search, in steps: retrieve sections for each wording, fold their copies, rank, fuse, page, present."""
