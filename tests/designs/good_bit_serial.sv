// Bit-serial: chases one cell a cycle through a ten-bit window of presses.
// The last cell is folded in combinationally, which just meets the deadline.
// latency: 25 25
module lights_out (
    input  logic       clk, resetn, valid,
    input  logic [4:0] board_row,
    output logic       ready, done, solvable, key_valid,
    output logic [4:0] key_row
);
  localparam [1:0] LOAD = 0, SCAN = 1, SEND = 2;
  logic [1:0] state;
  logic [2:0] x, y;
  logic [24:0] board;
  logic [9:0] window;  // bit 4 is the button under the cell being scanned

  wire west = x != 0 && window[5];
  wire east = x != 4 && window[3];
  wire south = board[24] ^ window[9] ^ west ^ window[4] ^ east;
  wire [4:0] rest = {window[3:0], south};
  wire [4:0] below = board[24:20] ^ window[9:5] ^ key_row ^ (key_row << 1) ^ (key_row >> 1);

  assign ready = state == LOAD;
  assign done = state == SCAN && x == 4 && y == 4;
  assign solvable = !(^(rest & 5'b01110)) && !(^(rest & 5'b10101));
  assign key_valid = state == SEND;
  assign key_row = window[4:0];

  always_ff @(posedge clk)
    if (!resetn) begin
      state <= LOAD;
      y <= 0;
    end else
      case (state)
        LOAD: if (valid) begin
          board <= {board[19:0], board_row};
          window <= 0;
          x <= 0;
          y <= y == 4 ? 3'd0 : y + 3'd1;
          if (y == 4) state <= SCAN;
        end
        SCAN: begin
          board <= {board[23:0], board[24]};
          window <= {window[8:0], south};
          x <= x == 4 ? 3'd0 : x + 3'd1;
          if (x == 4) y <= y + 3'd1;
          if (done) begin
            y <= 0;
            window <= {7'b0, rest[3], ^rest[4:2], ^rest[4:3]};
            state <= solvable ? SEND : LOAD;
          end
        end
        default: begin
          board <= board << 5;
          window <= {key_row, below};
          x <= x + 3'd1;
          if (x == 4) state <= LOAD;
        end
      endcase
endmodule
