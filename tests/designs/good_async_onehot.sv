// A one-hot controller with an asynchronous reset, a row counter and a datapath, as modules.
// The datapath chases on arrival, corrects the top row in a state of its own, and chases again.
// latency: 2 2
module row_counter (input logic clk, rst_n, en_i, output logic last_o);
  logic [2:0] count_q;
  assign last_o = en_i && count_q == 3'd4;
  always_ff @(posedge clk or negedge rst_n)
    if (!rst_n) count_q <= '0;
    else if (last_o) count_q <= '0;
    else if (en_i) count_q <= count_q + 3'd1;
endmodule

module controller (input logic clk, rst_n, last_i, ok_i, output logic load_o, fix_o, tell_o, send_o);
  always_ff @(posedge clk or negedge rst_n)
    if (!rst_n) begin
      load_o <= 1'b1;
      fix_o <= 1'b0;
      tell_o <= 1'b0;
      send_o <= 1'b0;
    end else begin
      load_o <= (load_o & ~last_i) | (tell_o & ~ok_i) | (send_o & last_i);
      fix_o <= load_o & last_i;
      tell_o <= fix_o;
      send_o <= (tell_o & ok_i) | (send_o & ~last_i);
    end
endmodule

module datapath (
    input logic clk, rst_n, shift_i, replay_i, fix_i, clear_i,
    input logic [4:0] row_i,
    output logic ok_o,
    output logic [4:0] press_o
);
  logic [24:0] rows_q;
  logic [4:0] above_q;
  wire [4:0] lights = replay_i ? rows_q[24:20] : row_i;

  always_ff @(posedge clk) begin
    if (shift_i) rows_q <= {rows_q[19:0], lights};
    if (fix_i) ok_o <= ~^press_o[3:1] & ~^{press_o[4], press_o[2], press_o[0]};
  end

  always_ff @(posedge clk or negedge rst_n)
    if (!rst_n) {above_q, press_o} <= '0;
    else if (clear_i) {above_q, press_o} <= '0;
    else if (fix_i) {above_q, press_o} <= {7'b0, press_o[3], ^press_o[4:2], ^press_o[4:3]};
    else if (shift_i) begin
      above_q <= press_o;
      press_o <= lights ^ above_q ^ press_o ^ (press_o << 1) ^ (press_o >> 1);
    end
endmodule

module lights_out (
    input  logic       clk, resetn, valid,
    input  logic [4:0] board_row,
    output logic       ready, done, solvable, key_valid,
    output logic [4:0] key_row
);
  logic last, fix;
  wire shift = (valid & ready) | key_valid;
  wire clear = (done & ~solvable) | (key_valid & last);

  row_counter u_count (.clk, .rst_n(resetn), .en_i(shift), .last_o(last));
  controller u_ctrl (
      .clk, .rst_n(resetn), .last_i(last), .ok_i(solvable),
      .load_o(ready), .fix_o(fix), .tell_o(done), .send_o(key_valid));
  datapath u_data (
      .clk, .rst_n(resetn), .shift_i(shift), .replay_i(key_valid), .fix_i(fix), .clear_i(clear),
      .row_i(board_row), .ok_o(solvable), .press_o(key_row));
endmodule
