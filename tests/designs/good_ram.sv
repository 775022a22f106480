// Keeps the rows in a circular buffer of eight words with a synchronous read port.
// Reads each board twice: to find the top row, then to send the key. The pointers wrap freely.
// latency: 7 7
module lights_out (clk, resetn, valid, board_row, ready, done, solvable, key_valid, key_row);
  input clk, resetn, valid;
  input [4:0] board_row;
  output ready, done, solvable, key_valid;
  output [4:0] key_row;

  reg [4:0] mem[0:7];
  reg [2:0] wr_ptr, rd_ptr;
  reg [4:0] q, prev, cur;
  reg [3:0] step;  // 0 loads, 1 to 6 read, 7 reports, 8 to 12 send

  wire [2:0] fill = wr_ptr - rd_ptr;
  wire we = valid & ready;

  always @(posedge clk) begin
    if (we) mem[wr_ptr] <= board_row;
    q <= mem[rd_ptr];
  end

  always @(posedge clk)
    if (!resetn) begin
      wr_ptr <= 3'd0;
      rd_ptr <= 3'd0;
      step <= 4'd0;
    end else if (step == 4'd0) begin
      if (we) wr_ptr <= wr_ptr + 3'd1;
      if (we && fill == 3'd4) step <= 4'd1;
    end else if (step == 4'd12 || (done && !solvable)) begin
      rd_ptr <= wr_ptr;
      step <= 4'd0;
    end else begin
      rd_ptr <= step == 4'd6 ? rd_ptr - 3'd5 : rd_ptr + 3'd1;
      step <= step + 4'd1;
    end

  always @(posedge clk)
    case (step)
      4'd1: {prev, cur} <= 10'd0;
      4'd7: {prev, cur} <= {7'd0, cur[3], ^cur[4:2], ^cur[4:3]};
      default: {prev, cur} <= {cur, q ^ prev ^ cur ^ (cur << 1) ^ (cur >> 1)};
    endcase

  assign ready = step == 4'd0;
  assign done = step == 4'd7;
  assign solvable = cur[3] == (cur[2] ^ cur[1]) && cur[4] == (cur[2] ^ cur[0]);
  assign key_valid = step[3];
  assign key_row = cur;
endmodule
