package tools

import "errors"

const (
	// resultImageBytes is 8 MiB in base64: half of the message that closes Claude Code's connection.
	resultImageBytes = 6 << 20
	// A client that limits tokens takes one for four bytes of text, and 1,600 for a picture. The rest
	// of a picture's weight covers the lines around it.
	bytesPerToken = 4
	pictureWeight = 1_675 * bytesPerToken
	// freePictures is how many pictures take no room from the text, where the client has no limit.
	freePictures = 40
)

// errNoRoom means that the allowance is too small to show anything of a file.
var errNoRoom = errors.New("The result has no room for this file. Read it on its own, or ask the user to raise --max-result-bytes.")

// An allowance is what one result still has room for, in bytes.
type allowance struct {
	text   int
	images int
	// spare is the weight of pictures that fits beside a full text. Further pictures displace text.
	spare int
}

func (w *Workspace) newAllowance() *allowance {
	room := &allowance{text: w.resultBytes, images: resultImageBytes, spare: freePictures * pictureWeight}
	if w.clientTokens > 0 {
		room.spare = min(room.spare, max(w.clientTokens*bytesPerToken-room.text, pictureWeight))
	}
	return room
}

func (a *allowance) takePicture(size int) {
	free := min(a.spare, pictureWeight)
	a.spare -= free
	a.text -= pictureWeight - free
	a.images -= size
}

func (a allowance) overdrawn() bool { return a.text < 0 || a.images < 0 }

func (a allowance) holdsPicture(size int) bool {
	a.takePicture(size)
	return !a.overdrawn()
}
