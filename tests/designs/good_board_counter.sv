// Counts boards in 16 bits; the two low bits choose among the four keys, to spread the wear.
// Solves in one step with a function and adds the chosen quiet pattern.
// latency: 2 2
module lights_out (
    input  logic       clk, resetn, valid,
    input  logic [4:0] board_row,
    output logic       ready, done, solvable, key_valid,
    output logic [4:0] key_row
);
  localparam logic [24:0] QUIET_A = 25'b01110_10101_11011_10101_01110;
  localparam logic [24:0] QUIET_B = 25'b10101_10101_00000_10101_10101;
  logic [15:0] boards;
  logic [24:0] board, key;
  logic [3:0] slot;  // 0 to 4 load, 5 solves, 6 reports, 7 to 11 send

  // Returns the five rows of presses, then the lights left in the bottom row.
  function automatic logic [29:0] chase(input logic [24:0] lights, input logic [4:0] top);
    logic [29:0] p;
    p = {25'b0, top};
    for (int r = 4; r >= 0; r--)
      p = {p[24:0], lights[5*r+:5] ^ p[9:5] ^ p[4:0] ^ (p[4:0] << 1) ^ (p[4:0] >> 1)};
    return p;
  endfunction

  wire [29:0] first = chase(board, 5'b0);
  wire [29:0] second = chase(board, {2'b0, first[3], ^first[4:2], ^first[4:3]});
  wire [24:0] quiet = ({25{boards[0]}} & QUIET_A) ^ ({25{boards[1]}} & QUIET_B);

  always_ff @(posedge clk) begin
    if (valid && ready) board <= {board[19:0], board_row};
    if (slot == 5) begin
      key <= second[29:5] ^ quiet;
      solvable <= !(^(board & QUIET_A)) && !(^(board & QUIET_B));
    end
    if (key_valid) key <= key << 5;
  end

  always_ff @(posedge clk)
    if (!resetn) begin
      slot <= 0;
      boards <= 0;
    end else begin
      if (done) boards <= boards + 1;
      if (slot == 11 || (done && !solvable)) slot <= 0;
      else if (valid || !ready) slot <= slot + 1;
    end

  assign ready = slot < 5;
  assign done = slot == 6;
  assign key_valid = slot > 6;
  assign key_row = key[24:20];
endmodule
