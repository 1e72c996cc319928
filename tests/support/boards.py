"""Boards for tests and benchmarks, as the Board message's fields, with the blank last."""


def goal(width, height):
    return {"width": width, "height": height, "tiles": [*range(1, width * height), 0]}


def replay(board, letters):
    """The board after the blank's moves, or None if one is illegal."""
    width, tiles = board["width"], list(board["tiles"])
    blank = tiles.index(0)
    for letter in letters:
        cell = blank + {"U": -width, "D": width, "L": -1, "R": 1}[letter]
        if not 0 <= cell < len(tiles) or (letter in "LR" and cell // width != blank // width):
            return None
        tiles[blank], tiles[cell], blank = tiles[cell], 0, cell
    return {**board, "tiles": tiles}


def solves(board, letters):
    return replay(board, letters) == goal(board["width"], board["height"])


def uniform(width, height, random):
    """A uniformly random solvable board. Both sides must be at least 2."""
    while True:
        tiles = random.sample(range(width * height), width * height)
        homes = [(tile - 1) % len(tiles) for tile in tiles]
        swaps = 0
        for cell in range(len(homes)):
            while (home := homes[cell]) != cell:
                homes[cell], homes[home], swaps = homes[home], home, swaps + 1
        row, column = divmod(tiles.index(0), width)
        if (swaps + height - row + width - column) % 2 == 0:
            return {"width": width, "height": height, "tiles": tiles}


def walk(width, height, moves, random):
    """The end of a random walk from the goal that never steps straight back."""
    board, back = goal(width, height), None
    while moves:
        letter = random.choice("ULRD")
        if letter != back and (moved := replay(board, letter)):
            board, back, moves = moved, "DRLU"["ULRD".index(letter)], moves - 1
    return board


def distances(width, height):
    """Every solvable board's tiles, with its shortest length. For up to 9 cells."""
    found = {tuple(goal(width, height)["tiles"]): 0}
    queue = list(found)
    for tiles in queue:
        for letter in "ULRD":
            moved = replay({"width": width, "tiles": tiles}, letter)
            if moved and (key := tuple(moved["tiles"])) not in found:
                found[key] = found[tiles] + 1
                queue.append(key)
    return found


def text(board):
    """The board on one line, for the CLI."""
    width, tiles = board["width"], board["tiles"]
    rows = (tiles[first : first + width] for first in range(0, len(tiles), width))
    return "/".join(" ".join(map(str, row)) for row in rows)
