// Plays boards through the exported core, with gaps, and with X wherever an input does not matter.
module export_tb;
  logic clk = 0, resetn = 0, valid = 0;
  logic [4:0] board_row, key_row;
  logic ready, done, solvable, key_valid;
  logic [24:0] board, key;

  lights_out dut (clk, resetn, valid, board_row, ready, done, solvable, key_valid, key_row);

  function automatic logic [24:0] lit_by(logic [24:0] presses);
    return presses ^ presses << 5 ^ presses >> 5
        ^ presses << 1 & {5{5'b11110}} ^ presses >> 1 & {5{5'b01111}};
  endfunction

  task automatic cycle(logic [2:0] expected);
    #1 if (resetn && {ready, done, key_valid} !== expected) $fatal(1, "handshake at %0t", $time);
    #4 clk = 1;
    #5 clk = 0;
  endtask

  initial begin
    cycle(0);
    resetn = 1;
    for (int n = 0; n < 200; n++) begin
      board = lit_by(25'($urandom)) ^ 25'(n[0]);  // one more corner light leaves no solution
      for (int row = 4; row >= 0; row--) begin
        {valid, board_row} = 6'b0xxxxx;
        repeat (n % 3) cycle(3'b100);
        {valid, board_row} = {1'b1, board[5*row+:5]};
        cycle(3'b100);
      end
      board_row = 'x;
      if (solvable !== !n[0]) $fatal(1, "flag of board %b", board);
      cycle(3'b010);
      if (!n[0]) begin
        repeat (5) begin
          key = {key[19:0], key_row};
          cycle(3'b001);
        end
        if (lit_by(key) !== board) $fatal(1, "key %b for board %b", key, board);
      end
    end
    $display("200 boards passed");
    $finish;
  end
endmodule
