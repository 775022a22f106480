// Tries eight top rows in turn, three cycles each, and stops at the first that works.
// Every solvable board has a key that leaves the two top left buttons alone.
// latency: 4 25
module lights_out (
    input  logic       clk, resetn, valid,
    input  logic [4:0] board_row,
    output logic       ready, done, solvable, key_valid,
    output logic [4:0] key_row
);
  typedef enum logic [2:0] {S_LOAD, S_UPPER, S_LOWER, S_TEST, S_DONE, S_SEND} state_t;
  state_t state;
  logic [2:0] count, guess;
  logic [24:0] board;
  logic [4:0] k0, k1, k2, k3, k4;

  function automatic logic [4:0] chase(input logic [4:0] lights, above, here);
    return lights ^ above ^ here ^ (here << 1) ^ (here >> 1);
  endfunction

  wire [4:0] n1 = chase(board[24:20], 5'b0, {2'b0, guess});
  wire [4:0] n3 = chase(board[14:10], k1, k2);
  wire cleared = chase(board[4:0], k3, k4) == 0;

  always_ff @(posedge clk) begin
    case (state)
      S_LOAD: if (valid) begin
        board <= {board[19:0], board_row};
        guess <= 0;
        count <= count + 1;
        if (count == 4) state <= S_UPPER;
      end
      S_UPPER: begin
        {k0, k1, k2} <= {2'b0, guess, n1, chase(board[19:15], {2'b0, guess}, n1)};
        state <= S_LOWER;
      end
      S_LOWER: begin
        {k3, k4} <= {n3, chase(board[9:5], k2, n3)};
        state <= S_TEST;
      end
      S_TEST: begin
        solvable <= cleared;
        guess <= guess + 1;
        if (cleared || guess == 7) state <= S_DONE;
        else state <= S_UPPER;
      end
      S_DONE: if (solvable) state <= S_SEND;
      else begin
        state <= S_LOAD;
        count <= 0;
      end
      default: begin
        {k0, k1, k2, k3} <= {k1, k2, k3, k4};
        count <= count - 1;
        if (count == 1) state <= S_LOAD;
      end
    endcase
    if (!resetn) begin
      state <= S_LOAD;
      count <= 0;
    end
  end

  assign ready = state == S_LOAD;
  assign done = state == S_DONE;
  assign key_valid = state == S_SEND;
  assign key_row = k0;
endmodule
