// Gives the generated core a board with its top left light on, and prints the key.
module demo;
  reg clk = 0, reset = 1;
  reg [2:0] rows_taken = 0;
  wire valid = rows_taken < 7;
  wire [6:0] board_row = rows_taken == 0 ? 7'b1000000 : 7'b0000000;
  wire ready, done, solvable, key_valid;
  wire [6:0] key_row;

  solver_7x7 solver (
      .clk(clk), .reset(reset), .valid(valid), .board_row(board_row), .ready(ready),
      .done(done), .solvable(solvable), .key_valid(key_valid), .key_row(key_row)
  );

  initial repeat (200) #5 clk = !clk;

  always @(posedge clk) begin
    reset <= 0;
    if (!reset && valid && ready) rows_taken <= rows_taken + 1;
    if (!reset && key_valid) $display("press %b", key_row);
  end
endmodule
