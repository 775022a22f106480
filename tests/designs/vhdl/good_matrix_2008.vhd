-- VHDL-2008: each press is the parity of some lights, by a matrix worked out at elaboration.
library ieee;
use ieee.std_logic_1164.all;

entity matrix_solver is
  generic (N : positive := 5);
  port (
    clk, resetn, valid : in  std_logic;
    board_row          : in  std_ulogic_vector(4 downto 0);
    ready, done        : out std_logic;
    solvable           : out std_logic;
    key_valid          : out std_logic;
    key_row            : out std_ulogic_vector(4 downto 0)
  );
end entity;

architecture rtl of matrix_solver is
  subtype grid_t is std_ulogic_vector(0 to N * N - 1);
  type matrix_t is array (grid_t'range) of grid_t;

  -- Gauss-Jordan elimination. The last two rows of the result are the parity checks.
  function eliminate return matrix_t is
    variable a, inverse : matrix_t := (others => (others => '0'));
    variable spare      : grid_t;
  begin
    for i in a'range loop
      inverse(i)(i) := '1';
      for j in a'range loop
        if abs (i / N - j / N) + abs (i mod N - j mod N) <= 1 then
          a(i)(j) := '1';
        end if;
      end loop;
    end loop;
    for col in 0 to N * N - 3 loop
      for i in col to a'high loop
        if a(col)(col) = '0' and a(i)(col) = '1' then
          spare := a(i);       a(i) := a(col);             a(col) := spare;
          spare := inverse(i); inverse(i) := inverse(col); inverse(col) := spare;
        end if;
      end loop;
      for i in a'range loop
        if i /= col and a(i)(col) = '1' then
          a(i)       := a(i) xor a(col);
          inverse(i) := inverse(i) xor inverse(col);
        end if;
      end loop;
    end loop;
    return inverse;
  end function;

  constant INVERSE : matrix_t := eliminate;
  signal board, key : grid_t;
  signal phase      : std_ulogic_vector(0 to 2 * N);  -- one-hot
begin
  parities : for i in grid_t'range generate
    key(i) <= xor (board and INVERSE(i));
  end generate;

  process (all)
  begin
    ready     <= or phase(0 to N - 1);
    done      <= phase(N);
    key_valid <= or phase(N + 1 to 2 * N);
    solvable  <= nor key(N * N - 2 to N * N - 1);
    key_row   <= (others => 'X');
    for row in 0 to N - 1 loop
      if phase(N + 1 + row) then
        key_row <= key(N * row to N * row + N - 1);
      end if;
    end loop;
  end process;

  process (clk)
  begin
    if rising_edge(clk) then
      if ready and valid then
        board <= board(N to board'high) & board_row;
      end if;
      if not resetn or (done and not solvable) then
        phase <= (0 => '1', others => '0');
      elsif valid or not ready then
        phase <= phase(2 * N) & phase(0 to 2 * N - 1);
      end if;
    end if;
  end process;
end architecture;
