-- Wrong: one entry of the table of top rows is mirrored.
LIBRARY IEEE;
USE IEEE.STD_LOGIC_1164.ALL;
USE IEEE.STD_LOGIC_UNSIGNED.ALL;

entity Old_School is
  port (
    clk, resetn, valid : in  std_logic;
    board_row          : in  STD_LOGIC_VECTOR(4 downto 0);
    ready, done        : out std_logic;
    solvable           : out std_logic;
    key_valid          : out std_logic;
    key_row            : out STD_LOGIC_VECTOR(4 downto 0)
  );
end entity;

ARCHITECTURE Behavioral OF Old_School IS
  COMPONENT Chaser
    GENERIC (N : INTEGER := 5);
    PORT (Lights, Press, Above : IN  STD_LOGIC_VECTOR(0 TO N - 1);
          Below                : OUT STD_LOGIC_VECTOR(0 TO N - 1));
  END COMPONENT;

  SIGNAL Step                : STD_LOGIC_VECTOR(3 DOWNTO 0);
  SIGNAL Reg                 : STD_LOGIC_VECTOR(24 DOWNTO 0);
  SIGNAL Input, Wire         : STD_LOGIC_VECTOR(4 DOWNTO 0);
  SIGNAL Press, Above, Force : STD_LOGIC_VECTOR(4 DOWNTO 0);
  SIGNAL Good                : STD_LOGIC;
BEGIN
  Input <= board_row WHEN Step < 5 ELSE Reg(24 DOWNTO 20);
  Chase : Chaser PORT MAP (Input, Press, Above, Wire);

  WITH Press SELECT Force <=
    "01000" WHEN "00111", "00111" WHEN "01010", "10000" WHEN "01101", "11000" WHEN "10001",
    "00001" WHEN "10110", "00100" WHEN "11011", "01000" WHEN "11100", "00000" WHEN OTHERS;
  Good <= '1' WHEN Press = 0 OR Force /= 0 ELSE '0';

  PROCESS (clk, resetn)
  BEGIN
    IF resetn = '0' THEN
      Step  <= (OTHERS => '0');
      Press <= (OTHERS => '0');
      Above <= (OTHERS => '0');
    ELSIF clk'EVENT AND clk = '1' THEN
      IF Step = 10 OR (Step = 5 AND Good = '0') THEN
        Step  <= "0000";
        Press <= "00000";
        Above <= "00000";
      ELSIF Step = 5 THEN
        Step  <= Step + 1;
        Press <= Force;
        Above <= "00000";
      ELSIF Step > 5 OR valid = '1' THEN
        Step  <= Step + 1;
        Press <= Wire;
        Above <= Press;
        Reg   <= Reg(19 DOWNTO 0) & board_row;
      END IF;
    END IF;
  END PROCESS;

  ready     <= '1' WHEN Step < 5 ELSE '0';
  done      <= '1' WHEN Step = 5 ELSE '0';
  key_valid <= '1' WHEN Step > 5 ELSE '0';
  solvable  <= Good;
  key_row   <= Press;
END Behavioral;

LIBRARY IEEE;
USE IEEE.STD_LOGIC_1164.ALL;

ENTITY Chaser IS
  GENERIC (N : INTEGER := 5);
  PORT (Lights, Press, Above : IN  STD_LOGIC_VECTOR(0 TO N - 1);
        Below                : OUT STD_LOGIC_VECTOR(0 TO N - 1));
END Chaser;

ARCHITECTURE Behavioral OF Chaser IS
  SIGNAL Wide : STD_LOGIC_VECTOR(0 TO N + 1);
BEGIN
  Wide <= '0' & Press & '0';
  Columns : FOR I IN 0 TO N - 1 GENERATE
    Below(I) <= Lights(I) XOR Above(I) XOR Wide(I) XOR Wide(I + 1) XOR Wide(I + 2);
  END GENERATE;
END Behavioral;
