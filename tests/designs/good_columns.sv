// Chases from left to right, a column a cycle, in two sweeps over a rotating board.
// The second sweep shifts the key in by columns; it then leaves by rows.
// latency: 12 12
module lights_out (
    input  logic       clk, resetn, valid,
    input  logic [4:0] board_row,
    output logic       ready, done, solvable, key_valid,
    output logic [4:0] key_row
);
  logic [24:0] grid, grid_rotated, grid_keyed;
  logic [4:0] column, behind, pressed;
  logic [4:0] phase;  // 0-4 load, 5-9 sweep, 10 correct, 11-15 sweep, 16 done, 17-21 send

  for (genvar r = 0; r < 5; r++) begin : slice
    assign column[r] = grid[5*r+4];
    assign grid_rotated[5*r+:5] = {grid[5*r+:4], column[r]};
    assign grid_keyed[5*r+:5] = {grid[5*r+:4], pressed[r]};
  end

  wire [4:0] ahead = column ^ behind ^ pressed ^ (pressed << 1) ^ (pressed >> 1);

  always_ff @(posedge clk) begin
    phase <= phase + 1'b1;
    if (phase < 5) begin
      {behind, pressed} <= '0;
      if (valid) grid <= {grid[19:0], board_row};
      else phase <= phase;
    end else if (phase == 10) begin
      behind <= '0;
      pressed <= {^pressed[1:0], ^pressed[2:0], pressed[1], 2'b00};
    end else if (phase < 16) begin
      {behind, pressed} <= {pressed, ahead};
      grid <= phase < 10 ? grid_rotated : grid_keyed;
    end else if (phase == 16) begin
      if (!solvable) phase <= '0;
    end else begin
      grid <= grid << 5;
      if (phase == 21) phase <= '0;
    end
    if (!resetn) phase <= '0;
  end

  assign ready = phase < 5;
  assign done = phase == 16;
  assign solvable = pressed == '0;
  assign key_valid = phase > 16;
  assign key_row = grid[24:20];
endmodule
