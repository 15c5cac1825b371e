-- The board: who is on which square. A piece is an object
-- with a column and a row, which say where it really is.
-- Its x and y only say where it is drawn.

local board = { SQUARE = 16 }

board.WAYS = {
  right = { dx = 1, dy = 0, direction = 0 },
  up = { dx = 0, dy = -1, direction = 8 },
  left = { dx = -1, dy = 0, direction = 16 },
  down = { dx = 0, dy = 1, direction = 24 },
}

function board.clear()
  board.pieces, board.is_over, board.next_turn =
    {}, false, 0
end

-- The middle of a square, in pixels.
function board.middle(square)
  return (square.column + 0.5) * board.SQUARE,
    (square.row + 0.5) * board.SQUARE
end

function board.square_at(x, y)
  return {
    column = flr(x / board.SQUARE),
    row = flr(y / board.SQUARE),
  }
end

function board.beside(square, dx, dy)
  return {
    column = square.column + dx,
    row = square.row + dy,
  }
end

function board.apart(a, b)
  return abs(a.column - b.column) + abs(a.row - b.row)
end

function board.add(object)
  local square = board.square_at(object.x, object.y)
  object.column, object.row = square.column, square.row
  return add(board.pieces, object)
end

function board.piece_on(square)
  for piece in all(board.pieces) do
    if
      piece.column == square.column
      and piece.row == square.row
    then
      return piece
    end
  end
end

function board.is_wall(square)
  return solid_at(board.middle(square))
end

function board.is_free(square)
  return not board.is_wall(square)
    and not board.piece_on(square)
end

-- The squares that a shot would cross, and the piece that
-- would stop it.
function board.line(from, way, range)
  local squares = {}
  for step = 1, range do
    local square =
      board.beside(from, way.dx * step, way.dy * step)
    if board.is_wall(square) then break end
    add(squares, square)
    local piece = board.piece_on(square)
    if piece then return squares, piece end
  end
  return squares
end

return board
