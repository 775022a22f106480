// A free-running counter, never reset, supplies the top rows to try, one a cycle.
// Its value decides the order of the search, the latency and which of the four keys is sent.
// latency: 1 16
module lights_out (
    input  logic       clk, resetn, valid,
    input  logic [4:0] board_row,
    output logic       ready, done, solvable, key_valid,
    output logic [4:0] key_row
);
  logic [7:0] ticks;
  logic [24:0] board, key;
  logic [4:0] loaded, sending;  // thermometer codes
  logic [3:0] tried;

  always_ff @(posedge clk) ticks <= ticks + 8'd1;

  // Any 16 consecutive values hold an aligned run of eight, and each such run holds a key.
  wire [4:0] top = ticks[4:0];

  function automatic [4:0] plus(input [4:0] p);
    plus = p ^ {p[3:0], 1'b0} ^ {1'b0, p[4:1]};
  endfunction

  wire [4:0] p1 = board[24:20] ^ plus(top);
  wire [4:0] p2 = board[19:15] ^ plus(p1) ^ top;
  wire [4:0] p3 = board[14:10] ^ plus(p2) ^ p1;
  wire [4:0] p4 = board[9:5] ^ plus(p3) ^ p2;

  assign solvable = board[4:0] == (plus(p4) ^ p3);
  assign done = loaded[4] && (solvable || &tried);
  assign ready = !loaded[4] && !key_valid;
  assign key_valid = sending[4];
  assign key_row = key[24:20];

  always_ff @(posedge clk) begin
    tried <= loaded[4] ? tried + 4'd1 : 4'd0;
    key <= done ? {top, p1, p2, p3, p4} : key << 5;
    sending <= done ? {5{solvable}} : sending << 1;
    if (valid && ready) begin
      board <= {board[19:0], board_row};
      loaded <= {loaded[3:0], 1'b1};
    end
    if (done) loaded <= '0;
    if (!resetn) {loaded, sending} <= '0;
  end
endmodule
