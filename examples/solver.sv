// A correct solver, written to be read: store the board, then search for a key.
//
// The top row of presses decides the rest, because a light that stays on can only be
// put out by the button below it. A solvable board has four keys, and one of them
// leaves the two top left buttons alone, so eight guesses at the top row are enough.
module lights_out (
    input  logic       clk, resetn, valid,
    input  logic [4:0] board_row,
    output logic       ready, done, solvable, key_valid,
    output logic [4:0] key_row
);
  typedef enum logic [1:0] {LOAD, SEARCH, SEND} state_t;
  state_t state;
  logic [2:0] row, guess;
  logic [24:0] board;  // the top row ends up in the top bits
  logic [24:0] key;

  // The lights of a row that stay on after the presses above it and in it.
  function automatic logic [4:0] still_on(input logic [4:0] lights, above, here);
    return lights ^ above ^ here ^ (here << 1) ^ (here >> 1);
  endfunction

  wire [4:0] press0 = {2'b00, guess};
  wire [4:0] press1 = still_on(board[24:20], 5'b0, press0);
  wire [4:0] press2 = still_on(board[19:15], press0, press1);
  wire [4:0] press3 = still_on(board[14:10], press1, press2);
  wire [4:0] press4 = still_on(board[9:5], press2, press3);

  // The guess is right if the bottom row goes dark too.
  assign solvable = still_on(board[4:0], press3, press4) == 0;
  assign done = state == SEARCH && (solvable || guess == 7);
  assign ready = state == LOAD;
  assign key_valid = state == SEND;
  assign key_row = key[24:20];

  // Only `state` and `row` need a reset: the rest is written before it is used.
  always_ff @(posedge clk)
    if (!resetn) begin
      state <= LOAD;
      row <= 0;
    end else
      case (state)
        LOAD: if (valid) begin
          board <= {board[19:0], board_row};
          guess <= 0;
          row <= row == 4 ? 3'd0 : row + 3'd1;
          if (row == 4) state <= SEARCH;
        end
        SEARCH: begin
          key <= {press0, press1, press2, press3, press4};
          guess <= guess + 3'd1;
          if (solvable) state <= SEND;
          else if (done) state <= LOAD;
        end
        default: begin  // SEND
          key <= key << 5;
          row <= row == 4 ? 3'd0 : row + 3'd1;
          if (row == 4) state <= LOAD;
        end
      endcase
endmodule
