// WRONG ON PURPOSE: this solver passes in simulation and can fail in silicon.
//
// An LFSR supplies guesses at the top row. It visits all 15 non-zero values from any
// non-zero start, so it seems to need no reset, and an initialiser keeps simulators happy.
// But a chip may power up with the LFSR at zero, where it stays for ever. Most solvable
// boards are then reported unsolvable. The cure is to reset `guess` to 1.
module lights_out (
    input  logic       clk, resetn, valid,
    input  logic [4:0] board_row,
    output logic       ready, done, solvable, key_valid,
    output logic [4:0] key_row
);
  logic [3:0] guess = 4'b0001;  // the bug: an initialiser in place of a reset
  always_ff @(posedge clk) guess <= {guess[2:0], guess[3] ^ guess[2]};

  logic [4:0] step;  // 0 to 4 take rows, 5 to 19 guess, 20 to 24 send the key
  logic [24:0] board;
  logic [4:0] above, press;  // two rows of presses, moving down the board

  // Each row of presses puts out the lights left on in the row above it.
  wire [4:0] lights = ready ? board_row : board[24:20];
  wire [4:0] below = lights ^ above ^ press ^ (press << 1) ^ (press >> 1);

  // Once the board is in, `press` holds the lights left on in the bottom row.
  // A guess is right if chasing it down toggles exactly those.
  wire [4:0] toggled = (guess[3] ? 5'b11100 : 5'b0) ^ (guess[2] ? 5'b11011 : 5'b0)
                     ^ (guess[1] ? 5'b00111 : 5'b0) ^ (guess[0] ? 5'b10110 : 5'b0);

  assign ready = step < 5;
  assign key_valid = step >= 20;
  assign solvable = toggled == press;
  assign done = !ready && !key_valid && (solvable || step == 19);
  assign key_row = press;

  always_ff @(posedge clk)
    if (!resetn || step == 24 || (done && !solvable)) begin
      step <= 0;
      {above, press} <= 0;
    end else if (done) begin  // chase again, from the right top row
      step <= 20;
      {above, press} <= {6'b0, guess};
    end else if (key_valid || (ready && valid)) begin
      step <= step + 5'd1;
      board <= {board[19:0], lights};
      {above, press} <= {press, below};
    end else if (!ready) step <= step + 5'd1;
endmodule
