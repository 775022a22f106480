// Thirty-two lanes, one for each top row, all chase the rows as they arrive.
// A priority encoder picks the lowest lane that ends dark.
// latency: 1 1
module lights_out (
    input  logic       clk, resetn, valid,
    input  logic [4:0] board_row,
    output logic       ready, done, solvable, key_valid,
    output logic [4:0] key_row
);
  logic [10:0] token;  // one-hot: five rows in, done, five rows out
  logic [31:0] dark;
  logic [32*25-1:0] keys;
  logic [4:0] winner;
  logic [24:0] answer;
  wire take = valid && ready;

  for (genvar g = 0; g < 32; g++) begin : lane
    localparam logic [4:0] TOP = g;
    logic [29:0] trail;  // the key so far, then the lights that it leaves on
    wire [9:0] last = token[0] ? {5'b0, TOP} : trail[9:0];
    wire [4:0] sides = {last[3:0], 1'b0} ^ {1'b0, last[4:1]};
    always_ff @(posedge clk)
      if (take) trail <= {trail[24:5], last[4:0], board_row ^ last[9:5] ^ last[4:0] ^ sides};
    assign dark[g] = trail[4:0] == '0;
    assign keys[25*g+:25] = trail[29:5];
  end

  always_comb begin
    winner = '0;
    for (int i = 31; i >= 0; i--) if (dark[i]) winner = 5'(i);
  end

  always_ff @(posedge clk) begin
    answer <= done ? keys[25*winner+:25] : answer << 5;
    if (!resetn || token[10] || (done && !solvable)) token <= 11'd1;
    else if (valid || !ready) token <= token << 1;
  end

  assign ready = |token[4:0];
  assign done = token[5];
  assign solvable = |dark;
  assign key_valid = |token[10:6];
  assign key_row = answer[24:20];
endmodule
