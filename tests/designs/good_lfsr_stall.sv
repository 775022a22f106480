// A free-running LFSR, seeded by reset, stalls `ready` between rows and delays `done`.
// Stalls reach the 25 cycles allowed. The key is the chased presses plus a pattern from a table.
// latency: 1 25
module lights_out (clk, resetn, valid, board_row, ready, done, solvable, key_valid, key_row);
  input clk, resetn, valid;
  input [4:0] board_row;
  output ready, done, solvable, key_valid;
  output [4:0] key_row;

  reg [7:0] lfsr;
  reg [4:0] pause;
  reg [3:0] pos;  // 0 to 4 load, 5 waits to report, 6 to 10 send
  reg [29:0] p;  // presses with an empty top row, then the lights left on
  reg [24:0] patch;

  wire [4:0] stall = lfsr[4:0] > 5'd25 ? 5'd0 : lfsr[4:0];
  wire [4:0] delay = lfsr[7:3] > 5'd24 ? 5'd0 : lfsr[7:3];
  wire [9:0] tail = pos == 0 ? 10'd0 : p[9:0];
  wire [4:0] chased = board_row ^ tail[9:5] ^ tail[4:0] ^ (tail[4:0] << 1) ^ (tail[4:0] >> 1);

  always @* begin
    patch = 25'd0;
    if (p[3]) patch = patch ^ 25'b00100_01110_10001_10101_00100;
    if (^p[4:2]) patch = patch ^ 25'b00010_00111_01000_11011_01000;
    if (^p[4:3]) patch = patch ^ 25'b00001_00011_00101_01110_10000;
  end

  always @(posedge clk)
    if (!resetn) lfsr <= 8'h01;
    else lfsr <= {lfsr[6:0], ^(lfsr & 8'hB8)};

  always @(posedge clk)
    if (!resetn) begin
      pos <= 0;
      pause <= 0;
    end else if (pause != 0) pause <= pause - 1'b1;
    else if (pos < 5) begin
      if (valid) begin
        p <= {p[24:5], tail[4:0], chased};
        pause <= pos == 4 ? delay : stall;
        pos <= pos + 1'b1;
      end
    end else begin
      p <= done ? p ^ {patch, 5'd0} : p << 5;
      pos <= pos == 10 || (done && !solvable) ? 4'd0 : pos + 1'b1;
    end

  assign ready = pos < 5 && pause == 0;
  assign done = pos == 5 && pause == 0;
  assign solvable = ~(^p[3:1] | p[4] ^ p[2] ^ p[0]);
  assign key_valid = pos > 5;
  assign key_row = p[29:25];
endmodule
