"""White space in raw text: Unicode's, and every control character. Only a line feed ends a line."""

_CONTROLS = [*range(0x20), *range(0x7F, 0xA0)]
_WIDTHS = [0x20, 0xA0, 0x1680, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000]
SPACES = "".join(map(chr, [*_CONTROLS, *_WIDTHS, 0x2028, 0x2029]))
SPACES_IN_A_LINE = "".join(map(chr, [0x09, *_WIDTHS]))
"""Those that a translation may hold: tabs, and spaces of any width."""
