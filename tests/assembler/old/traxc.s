# In the style of the Traxc compiler. It prints 15, -1000000, 5, 0 and 1.
    REG r1
    REG r2
    REG r3
    REG r4
    REG r5
    LOADIMM r1 5
    LOADIMM r3 0
    LOADIMM r4 1
top: BNZ r1 0 body
    JMP 0 0 done
body: ADD r3 r3 r1
    SUB r1 r1 r4
    JMP 0 0 top
done: PRINT r3
    LOADIMM r2 -1000000
    PRINT r2
    LOADIMM r2 2.50000000
    FPADD r2 r2 r2
    INTCONV r5 r2
    PRINT r5
    ATOMIC_INC r5 3
    PRINT r5
    ATOMIC_INC r5 3
    PRINT r5
    HALT
