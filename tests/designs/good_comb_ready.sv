// Between rows `ready` follows `valid` combinationally, and rises unasked every eighth cycle.
// Two-process style. The rows rotate through a ring while the key is chased out of it.
// latency: 1 1
module lights_out (
    input  logic       clk, resetn, valid,
    input  logic [4:0] board_row,
    output logic       ready, done, solvable, key_valid,
    output logic [4:0] key_row
);
  typedef enum logic [1:0] {FIRST, MORE, ANSWER, KEY} mode_e;
  mode_e mode_q, mode_d;
  logic [2:0] n_q, n_d, waited_q;
  logic [24:0] ring_q;
  logic [9:0] pair_q, pair_d;

  wire [4:0] ring_in = key_valid ? ring_q[24:20] : board_row;
  wire [9:0] pair = mode_q == FIRST ? 10'b0 : pair_q;
  wire [9:0] stepped = {key_row, ring_in ^ pair[9:5] ^ key_row ^ (key_row << 1) ^ (key_row >> 1)};
  wire [9:0] restart = {7'b0, pair_q[3], ^pair_q[4:2], ^pair_q[4:3]};
  wire advance = (valid && ready) || key_valid;

  assign ready = mode_q == FIRST || (mode_q == MORE && (valid || waited_q == 3'd7));
  assign done = mode_q == ANSWER;
  assign solvable = !(^pair_q[3:1] || ^(pair_q[4:0] & 5'b10101));
  assign key_valid = mode_q == KEY;
  assign key_row = pair[4:0];

  always_comb begin
    mode_d = mode_q;
    n_d = n_q;
    pair_d = pair_q;
    if (advance) begin
      pair_d = stepped;
      n_d = n_q == 3'd4 ? 3'd0 : n_q + 3'd1;
    end
    case (mode_q)
      FIRST: if (advance) mode_d = MORE;
      MORE: if (advance && n_q == 3'd4) mode_d = ANSWER;
      ANSWER: begin
        pair_d = restart;
        if (solvable) mode_d = KEY;
        else mode_d = FIRST;
      end
      KEY: if (n_q == 3'd4) mode_d = FIRST;
    endcase
  end

  always_ff @(posedge clk) begin
    pair_q <= pair_d;
    waited_q <= ready ? 3'd0 : waited_q + 3'd1;
    if (advance) ring_q <= {ring_q[19:0], ring_in};
    if (!resetn) begin
      mode_q <= FIRST;
      n_q <= '0;
    end else begin
      mode_q <= mode_d;
      n_q <= n_d;
    end
  end
endmodule
