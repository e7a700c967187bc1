//go:build !purego

#include "textflag.h"

// SPREAD points R8, R9 and R10 at the data in R8 plus the offset of each probe.
#define SPREAD(probes) \
	MOVQ R8, R9         \
	MOVQ R8, R10        \
	ADDQ 0(probes), R8  \
	ADDQ 8(probes), R9  \
	ADDQ 16(probes), R10

// NIBBLES gives, for each of 32 bytes, the lanes that allow both of its halves.
#define NIBBLES(base, low, high, lanes) \
	VMOVDQU (base)(AX*1), lanes \
	VPSRLW  $4, lanes, Y9       \
	VPAND   Y6, lanes, lanes    \
	VPAND   Y6, Y9, Y9          \
	VPSHUFB lanes, low, lanes   \
	VPSHUFB Y9, high, Y9        \
	VPAND   Y9, lanes, lanes

// HITS gives CX a bit for each byte of Y7 that is not zero.
#define HITS \
	VPCMPEQB  Y10, Y7, Y8 \
	VPMOVMSKB Y8, CX      \
	XORL      $-1, CX

// func probeNibbles(data *byte, pos, last int, probes *[3]int, nibbles *[3][2][16]uint8, twoFirst bool) (block int, hits uint32)
TEXT ·probeNibbles(SB), NOSPLIT, $0-60
	MOVQ    data+0(FP), R8
	MOVQ    pos+8(FP), AX
	MOVQ    last+16(FP), BX
	MOVQ    probes+24(FP), CX
	MOVQ    nibbles+32(FP), DX
	MOVBLZX twoFirst+40(FP), SI
	SPREAD(CX)

	VBROADCASTI128 0(DX), Y0
	VBROADCASTI128 16(DX), Y1
	VBROADCASTI128 32(DX), Y2
	VBROADCASTI128 48(DX), Y3
	VBROADCASTI128 64(DX), Y4
	VBROADCASTI128 80(DX), Y5
	MOVL           $0x0F, DX
	VMOVD          DX, X6
	VPBROADCASTB   X6, Y6
	VPXOR          Y10, Y10, Y10

block:
	NIBBLES(R8, Y0, Y1, Y7)
	NIBBLES(R9, Y2, Y3, Y8)
	VPAND Y8, Y7, Y7
	TESTL SI, SI
	JZ    third
	HITS
	JZ    next

third:
	NIBBLES(R10, Y4, Y5, Y8)
	VPAND Y8, Y7, Y7
	HITS
	JNZ   done

next:
	ADDQ $32, AX
	CMPQ AX, BX
	JLE  block

done:
	VZEROUPPER
	MOVQ AX, block+48(FP)
	MOVL CX, hits+56(FP)
	RET

// BITS marks those of 32 bytes that have the values under the mask.
#define BITS(base, mask, values, marks) \
	VPAND    (base)(AX*1), mask, marks \
	VPCMPEQB values, marks, marks

// func probeBits(data *byte, pos, last int, probes *[3]int, bits *[3][2]uint8) (block int, hits uint32)
TEXT ·probeBits(SB), NOSPLIT, $0-52
	MOVQ data+0(FP), R8
	MOVQ pos+8(FP), AX
	MOVQ last+16(FP), BX
	MOVQ probes+24(FP), CX
	MOVQ bits+32(FP), DX
	SPREAD(CX)

	VPBROADCASTB 0(DX), Y0
	VPBROADCASTB 1(DX), Y1
	VPBROADCASTB 2(DX), Y2
	VPBROADCASTB 3(DX), Y3
	VPBROADCASTB 4(DX), Y4
	VPBROADCASTB 5(DX), Y5

block:
	BITS(R8, Y0, Y1, Y7)
	BITS(R9, Y2, Y3, Y8)
	BITS(R10, Y4, Y5, Y9)
	VPAND     Y8, Y7, Y7
	VPAND     Y9, Y7, Y7
	VPMOVMSKB Y7, CX
	TESTL     CX, CX
	JNZ       done
	ADDQ      $32, AX
	CMPQ      AX, BX
	JLE       block

done:
	VZEROUPPER
	MOVQ AX, block+40(FP)
	MOVL CX, hits+48(FP)
	RET
