// Searches all 32 top rows, two a cycle, and keeps the key with the fewest presses.
// One counter sequences everything. It also meets the rule `fewest`.
// latency: 17 17
module lights_out (
    input  logic       clk, resetn, valid,
    input  logic [4:0] board_row,
    output logic       ready, done, solvable, key_valid,
    output logic [4:0] key_row
);
  localparam int SEARCH = 5, REPORT = SEARCH + 16, LAST = REPORT + 5;
  localparam logic [4:0] NONE = 31;
  logic [4:0] t, best_cost;
  logic [24:0] board, best;

  // Returns {presses, key}; presses is NONE if the key leaves a light on.
  function automatic logic [29:0] attempt(input logic [24:0] lights, input logic [4:0] top);
    logic [34:0] p;
    logic [4:0] cost;
    p = {30'b0, top};
    cost = 0;
    for (int r = 4; r >= 0; r--) begin
      for (int c = 0; c < 5; c++) cost = cost + {4'b0, p[c]};
      p = {p[29:0], lights[5*r+:5] ^ p[9:5] ^ p[4:0] ^ {p[3:0], 1'b0} ^ {1'b0, p[4:1]}};
    end
    return {p[4:0] == 0 ? cost : NONE, p[29:5]};
  endfunction

  wire [29:0] even = attempt(board, {t[3:0], 1'b0});
  wire [29:0] odd = attempt(board, {t[3:0], 1'b1});
  wire [29:0] better = odd[29:25] < even[29:25] ? odd : even;

  always_ff @(posedge clk)
    if (!resetn || t == LAST || (done && !solvable)) t <= 0;
    else if (valid || !ready) t <= t + 1'b1;

  always_ff @(posedge clk)
    if (ready) begin
      if (valid) board <= {board[19:0], board_row};
      best_cost <= NONE;
    end else if (t < REPORT) begin
      if (better[29:25] < best_cost) {best_cost, best} <= better;
    end else if (key_valid) best <= best << 5;

  assign ready = t < SEARCH;
  assign done = t == REPORT;
  assign solvable = best_cost != NONE;
  assign key_valid = t > REPORT;
  assign key_row = best[24:20];
endmodule
