// WRONG ON PURPOSE: this solver is right on all but one of the 33,554,432 boards.
//
// It plays as people do: chase the lights down, look the bottom row up in a table, and
// chase again. A shortcut answers a dark board at once, but its test misses one bit. The
// board with only the top left light on has no key, and is reported solvable.
module lights_out (
    input  logic       clk, resetn, valid,
    input  logic [4:0] board_row,
    output logic       ready, done, solvable, key_valid,
    output logic [4:0] key_row
);
  logic [24:0] board;
  logic [2:0] taken, sent;
  logic [4:0] top;
  logic known;

  // Returns five rows of presses, then the lights left on in the bottom row.
  function automatic logic [29:0] chase(input logic [24:0] lights, input logic [4:0] first);
    logic [29:0] p;
    p = {25'b0, first};
    for (int r = 4; r >= 0; r--)
      p = {p[24:0], lights[5*r+:5] ^ p[9:5] ^ p[4:0] ^ (p[4:0] << 1) ^ (p[4:0] >> 1)};
    return p;
  endfunction

  wire [29:0] trial = chase(board, 5'b0);
  wire [4:0] bottom = trial[4:0];
  always_comb
    case (bottom)
      5'b00000: {known, top} = 6'b1_00000;
      5'b00111: {known, top} = 6'b1_00010;
      5'b01010: {known, top} = 6'b1_10010;
      5'b01101: {known, top} = 6'b1_10000;
      5'b10001: {known, top} = 6'b1_11000;
      5'b10110: {known, top} = 6'b1_00001;
      5'b11011: {known, top} = 6'b1_00100;
      5'b11100: {known, top} = 6'b1_01000;
      default:  {known, top} = 6'b0_00000;
    endcase

  wire dark = board[23:0] == 0;  // the bug: the board is [24:0]
  wire [29:0] key = dark ? 30'b0 : chase(board, top);

  assign ready = taken < 5;
  assign done = !ready && sent == 0;
  assign solvable = dark || known;
  assign key_valid = sent != 0;
  assign key_row = key[30-5*sent+:5];

  always_ff @(posedge clk)
    if (!resetn || sent == 5 || (done && !solvable)) {taken, sent} <= 0;
    else if (!ready) sent <= sent + 3'd1;
    else if (valid) begin
      board <= {board[19:0], board_row};
      taken <= taken + 3'd1;
    end
endmodule
