"""A bar chart of cycles over the peer's, as SVG."""

COLOURS = ("#2b6cb0", "#dd8a2e")
LEFT, TOP, UNIT, BAR, GAP = 120, 56, 480, 12, 10


def ratio_chart(title, series, rows):
    """Each row is a name and one ratio for each of `series`."""
    pitch = BAR * len(series) + GAP
    bottom = TOP + pitch * len(rows)
    parts = [_text(LEFT, 18, title, 'font-weight="bold"')]
    for index, (name, colour) in enumerate(zip(series, COLOURS, strict=True)):
        parts += [_bar(LEFT + 110 * index, 29, BAR, colour), _text(LEFT + 110 * index + 18, 39, name)]
    for tick in (0, 0.25, 0.5, 0.75, 1):
        x, colour = LEFT + UNIT * tick, "#444" if tick == 1 else "#ddd"
        parts.append(f'<path d="M{x:g} {TOP - 6}V{bottom}" stroke="{colour}"/>')
        parts.append(_text(x, bottom + 15, "clang" if tick == 1 else f"{tick:g}", 'text-anchor="middle"'))
    for position, (name, *ratios) in enumerate(rows):
        y = TOP + pitch * position
        parts.append(_text(LEFT - 8, y + BAR + 4, name, 'text-anchor="end"'))
        for index, (ratio, colour) in enumerate(zip(ratios, COLOURS, strict=True)):
            parts.append(_bar(LEFT, y + BAR * index, UNIT * ratio, colour))
            parts.append(
                _text(LEFT + UNIT * ratio + 4, y + BAR * index + 10, f"{ratio:.2f}", 'font-size="10"')
            )
    size = f'width="{LEFT + UNIT + 50}" height="{bottom + 26}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])


def _bar(x, y, length, colour):
    return f'<rect x="{x}" y="{y}" width="{length:.0f}" height="{BAR - 1}" fill="{colour}"/>'


def _text(x, y, words, style=""):
    return f'<text x="{x:.0f}" y="{y}" {style}>{words}</text>'
