"""Working with Moses: its file formats, and driving a Moses that the user has built."""
