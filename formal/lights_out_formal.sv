// The top module for lights_out.sby: a solver, the rules on its ports, and the one assumption.
// SPDX-License-Identifier: BSD-2-Clause
//
// Nothing drives the inputs, so the prover tries every value of each in every cycle.
module lights_out_formal #(
    parameter int ROWS = 5,
    parameter int ROW_BITS = 5
) (
    input logic clk,
    input logic resetn,
    input logic valid,
    input logic [ROW_BITS-1:0] board_row
);
  logic ready, done, solvable, key_valid;
  logic [ROW_BITS-1:0] key_row;

  lights_out dut (.*);

  // Only the handshake: the XORs behind `solvable` and `key` defeat these engines.
  lights_out_rules #(.ANSWERS(0)) rules (.*);

  // The one assumption: the first cycle is a reset. No other register has an initial value.
  logic first_cycle = 1;
  always @(posedge clk) begin
    first_cycle <= 0;
    if (first_cycle) starts_in_reset: assume (!resetn);
  end

  // Things that must be able to happen. A rule whose trigger never occurs would hold for nothing.
  always @(posedge clk)
    if (!first_cycle) begin
      cover_whole_key: cover (resetn && rules.rows_owed == 1 && key_valid);
      cover_reset_while_sending: cover (!resetn && key_valid);
      cover_valid_while_busy: cover (resetn && valid && !ready);
      if (rules.PATTERNS > 0) cover_unsolvable: cover (resetn && done && !solvable);
      if (ROWS > 1) cover_gap: cover (resetn && ready && !valid && rules.rows_taken != 0);
    end

`ifdef OUR_CORE
  `include "lights_out_invariants.svh"
`endif
endmodule
