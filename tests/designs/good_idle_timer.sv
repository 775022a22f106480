// Sleeps after 200 idle cycles: the row input is isolated, and the stale key is wiped.
// `valid` wakes it at once; a board that met a sleep is answered one cycle later.
// latency: 2 3
module lights_out (
    input  logic       clk, resetn, valid,
    input  logic [4:0] board_row,
    output logic       ready, done, solvable, key_valid,
    output logic [4:0] key_row
);
  localparam int SLEEP_AFTER = 200;
  localparam logic [2:0] FILL = 0, WARM = 1, SOLVE = 2, TELL = 3, DRAIN = 4;
  logic [2:0] state, row;
  logic [9:0] idle;
  logic slept;
  logic [24:0] board, key;

  function automatic logic [29:0] sweep(input logic [24:0] lights, input logic [4:0] top);
    logic [4:0] up, mid, down;
    logic [24:0] presses;
    {up, mid, presses} = {5'b0, top, 25'b0};
    for (int r = 0; r < 5; r++) begin
      presses[5*r+:5] = mid;
      down = lights[5*r+:5] ^ up ^ mid ^ (mid << 1) ^ (mid >> 1);
      {up, mid} = {mid, down};
    end
    return {presses, mid};
  endfunction

  wire asleep = idle >= SLEEP_AFTER;
  wire [4:0] isolated = asleep && !valid ? 5'b0 : board_row;
  wire [29:0] dry = sweep(board, 5'b0);
  wire [29:0] wet = sweep(board, {2'b0, dry[3], ^dry[4:2], ^dry[4:3]});

  always_ff @(posedge clk)
    if (!resetn || valid || !ready) idle <= 0;
    else if (!(&idle)) idle <= idle + 1;

  always_ff @(posedge clk)
    if (!resetn) {state, row, slept} <= '0;
    else
      case (state)
        FILL: begin
          if (asleep) {slept, key} <= {1'b1, 25'b0};
          if (valid) begin
            board <= {isolated, board[24:5]};
            row <= row == 4 ? 3'd0 : row + 3'd1;
            if (row == 4) state <= slept || asleep ? WARM : SOLVE;
          end
        end
        WARM: {state, slept} <= {SOLVE, 1'b0};
        SOLVE: {state, key, solvable} <= {TELL, wet[29:5], wet[4:0] == 5'b0};
        TELL: state <= solvable ? DRAIN : FILL;
        default: begin
          row <= row == 4 ? 3'd0 : row + 3'd1;
          if (row == 4) state <= FILL;
        end
      endcase

  assign ready = state == FILL;
  assign done = state == TELL;
  assign key_valid = state == DRAIN;
  assign key_row = key[5*row+:5];
endmodule
