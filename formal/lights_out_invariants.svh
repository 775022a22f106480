// What the task `prove` must know about the inside of our core. These are proven, never assumed.
// SPDX-License-Identifier: BSD-2-Clause
//
// Induction starts from any state that has obeyed the rules for a few cycles, even one that no
// reset leads to, such as a core on its second row beside rules on their fourth. Each invariant
// rules out such states. For a solver of your own, write yours here, or use the task `pdr`.

localparam int LATENCY = 1;  // the cycle in which our core raises done

always @(posedge clk)
  if (!first_cycle) begin
    invariant_started: assert (rules.started);
    invariant_in_range: assert (rules.rows_taken <= ROWS && rules.rows_owed <= ROWS);
    invariant_one_thing_owed: assert (rules.rows_taken == 0 || rules.rows_owed == 0);
    invariant_same_phase: assert (dut.waiting == rules.done_is_owed);
    invariant_prompt: assert (rules.stalled == 0 && rules.waited < LATENCY);
  end

// The core counts the rows of a board, and then those of its key, in one register.
if (ROWS > 1) begin : several_rows
  wire [31:0] row = rules.key_is_owed ? ROWS - rules.rows_owed : rules.rows_taken;
  always @(posedge clk)
    if (!first_cycle) invariant_same_row: assert (dut.count == (rules.done_is_owed ? 0 : row));
end

// A core that chooses the shortest key takes several cycles over it.
if (LATENCY > 1) begin : several_keys
  always @(posedge clk)
    if (!first_cycle) invariant_same_wait: assert (dut.\chooser.cycle == rules.waited);
end
