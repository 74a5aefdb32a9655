// Plays a game of random legal moves.
import { Chess } from "chess.js";

measure(() => {
  const game = new Chess();
  for (let turn = 0; turn < 150 && !game.isGameOver(); turn++) {
    const moves = game.moves();
    game.move(moves[(turn * 7919) % moves.length]);
  }
  return game.pgn();
});
