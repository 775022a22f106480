// Gauss-Jordan elimination at run time on the 25 x 26 augmented matrix, one pivot a cycle.
// The rank is 23: the last two equations decide whether the board is solvable.
// latency: 24 24
module lights_out (
    input  logic       clk, resetn, valid,
    input  logic [4:0] board_row,
    output logic       ready, done, solvable, key_valid,
    output logic [4:0] key_row
);
  localparam int N = 25, RANK = 23;
  logic [N*N-1:0] a;  // equation i is a[N*i +: N]
  logic [N-1:0] b, hits, pivot_row;
  logic [4:0] col, pivot;
  logic [2:0] rows_in, rows_out;
  logic [N*N-1:0] a_start, a_next;
  logic [N-1:0] b_next;

  // The first equation from `col` on that holds unknown `col`.
  always_comb begin
    pivot = col;
    for (int i = N - 1; i >= 0; i--) if (hits[i] && i >= col) pivot = 5'(i);
  end
  assign pivot_row = a[N*pivot+:N];

  // In place of a swap, the pivot is added to equation `col` if that lacks the unknown.
  wire borrow = pivot != col;
  wire [N-1:0] lead = a[N*col+:N] ^ (borrow ? pivot_row : 25'b0);
  wire lead_b = b[col] ^ (borrow & b[pivot]);

  for (genvar i = 0; i < N; i++) begin : equation
    localparam logic [N-1:0] SELF = 25'b1 << i;
    wire [N-1:0] row = a[N*i+:N];
    assign a_start[N*i+:N] = SELF | SELF << 5 | SELF >> 5
        | (i % 5 < 4 ? SELF << 1 : 25'b0) | (i % 5 > 0 ? SELF >> 1 : 25'b0);
    assign hits[i] = row[col];
    assign a_next[N*i+:N] = i == col ? lead : hits[i] ? row ^ lead : row;
    assign b_next[i] = i == col ? lead_b : b[i] ^ (hits[i] & lead_b);
  end

  assign ready = rows_in != 5 && !key_valid;
  assign done = rows_in == 5 && col == RANK;
  assign solvable = b[N-1:RANK] == 0;
  assign key_valid = rows_out != 0;
  assign key_row = b[24:20];

  always_ff @(posedge clk)
    if (!resetn) begin
      rows_in <= 0;
      rows_out <= 0;
    end else if (key_valid) begin
      b <= b << 5;
      rows_out <= rows_out - 1;
    end else if (ready) begin
      a <= a_start;
      col <= 0;
      if (valid) begin
        b <= {b[19:0], board_row};
        rows_in <= rows_in + 1;
      end
    end else if (done) begin
      rows_in <= 0;
      if (solvable) rows_out <= 5;
    end else begin
      a <= a_next;
      b <= b_next;
      col <= col + 1;
    end
endmodule
