"""The file formats that users bring. `protocol` says what a document format is, and `registry` lists them."""
