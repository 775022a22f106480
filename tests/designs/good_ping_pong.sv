// Two banks of rows: one is filled while the other holds the board being answered.
// The select bit flips with each full board and is never reset.
// latency: 1 1
module lights_out (
    input  logic       clk, resetn, valid,
    input  logic [4:0] board_row,
    output logic       ready, done, solvable, key_valid,
    output logic [4:0] key_row
);
  logic [4:0] ping[0:4], pong[0:4];
  logic [2:0] index;
  logic [4:0] above, here;

  wire take = resetn && valid && ready;
  wire last = index == 3'd4;
  logic select;
  wire read_pong = !select;
  wire [4:0] stored = read_pong ? pong[index] : ping[index];
  wire [4:0] lights = ready ? board_row : stored;

  always_ff @(posedge clk)
    if (take) begin
      if (select) pong[index] <= board_row;
      else ping[index] <= board_row;
      if (last) select <= !select;
    end

  always_ff @(posedge clk) begin
    done <= take && last;
    if (take || key_valid) begin
      index <= last ? 3'd0 : index + 3'd1;
      above <= here;
      here <= lights ^ above ^ here ^ (here << 1) ^ (here >> 1);
    end
    if (done) begin
      key_valid <= solvable;
      above <= '0;
      here <= solvable ? {2'b00, here[3], ^here[4:2], ^here[4:3]} : 5'b0;
    end
    if (!resetn || (key_valid && last)) begin
      {done, key_valid} <= '0;
      {index, above, here} <= '0;
    end
  end

  assign ready = !(done || key_valid);
  assign solvable = {^(here & 5'h0E), ^(here & 5'h15)} == 2'b00;
  assign key_row = here;
endmodule
