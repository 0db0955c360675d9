"""The file formats that users bring."""
